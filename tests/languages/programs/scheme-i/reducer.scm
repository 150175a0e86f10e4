(define groups 0)
(define hooked #f)

(define (reducer key values)
  (set! groups (+ groups 1))
  (cond
    [(string-prefix? "sum" key) (wmr-emit key (stream-fold + 0 (stream-map string->number values)))]
    [(string-prefix? "one" key) (wmr-emit key (stream-car values))]
    [(string-prefix? "none" key) (wmr-emit key "called")]
    [(equal? key "size") (wmr-emit key (stream-length values))]
    [(equal? key "raise") (error "boom")] ; RAISES
    [(equal? key "stray") (wmr-emit "other" "v")]
    [(equal? key "records")
     (set! hooked #t)
     (wmr-count "records seen" (string->number (stream-car values)))]
    [else (stream-for-each (lambda (value) (wmr-emit key value)) values)]))

(define (end-task)
  (when hooked
    (wmr-emit "groups" groups)))
