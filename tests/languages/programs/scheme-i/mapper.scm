(define records 0)
(define hooked #f)

(define (begin-task)
  (wmr-count "tasks begun"))

(define (fail)
  (error "boom")) ; RAISES

(define (busy-until end)
  (when (< (current-inexact-milliseconds) end)
    (busy-until end)))

(define (mapper key value)
  (set! records (+ records 1))
  (case key
    [("!words") (for-each (lambda (word) (wmr-emit word 1)) (wmr-split value))]
    [("!print") (printf "out ~a\n" value) (eprintf "err\n")]
    [("!raise") (fail)]
    [("!exit") (exit 0)]
    [("!break") (wmr-emit "k" "up\ndown")]
    [("!tab") (wmr-emit "a\tb" "v")]
    [("!count") (wmr-count value 2)]
    [("!param") (wmr-emit value (wmr-param value "none"))]
    [("!source") (wmr-emit "source" (wmr-source))]
    [("!file") (wmr-emit value (car (file->lines (wmr-file value))))]
    [("!hooks") (set! hooked #t)]
    [("!wide") (wmr-emit "wide" (make-string (string->number value) #\x))]
    [("!repeat") (for ([_ (string->number value)]) (wmr-emit "size" "v"))]
    [("!busy") (busy-until (+ (current-inexact-milliseconds) (string->number value)))]
    [("!sleep") (sleep 600)]
    [("!hog") (let loop ([hoard '()]) (loop (cons (make-bytes 100000 1) hoard)))]
    [("!flood") (let loop () (wmr-emit "k" "a value of some length") (loop))]
    [("!shout") (let loop () (display "a line of some length\n") (loop))]
    [("!spin") (let loop () (loop))]
    [else (wmr-emit key value)]))

(define (end-task)
  (when hooked
    (wmr-emit "records" records)))
