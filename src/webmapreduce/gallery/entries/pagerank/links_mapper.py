def mapper(page, target):
    if target:
        Wmr.emit(page, target)
        # A page that links to nothing needs a line too.
        Wmr.emit(target, "")
