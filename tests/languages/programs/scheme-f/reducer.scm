(define groups 0)
(define hooked #f)

(define (reducer key values)
  (set! groups (+ groups 1))
  (cond
    [(string-prefix? "sum" key) `((,key ,(stream-fold + 0 (stream-map string->number values))))]
    [(string-prefix? "one" key) `((,key ,(stream-car values)))]
    [(string-prefix? "none" key) `((,key "called"))]
    [(equal? key "size") `((,key ,(stream-length values)))]
    [(equal? key "raise") (error "boom")] ; RAISES
    [(equal? key "stray") '(("other" "v"))]
    [(equal? key "records")
     (set! hooked #t)
     (wmr-count "records seen" (string->number (stream-car values)))
     '()]
    [else (map (lambda (value) (make-kv-pair key value)) (stream->list values))]))

(define (end-task)
  (if hooked `(("groups" ,groups)) '()))
