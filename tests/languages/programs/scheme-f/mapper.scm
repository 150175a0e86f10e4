(define records 0)
(define hooked #f)

(define (begin-task)
  (wmr-count "tasks begun")
  '())

(define (fail)
  (error "boom")) ; RAISES

(define (busy-until end)
  (when (< (current-inexact-milliseconds) end)
    (busy-until end)))

(define (mapper key value)
  (set! records (+ records 1))
  (case key
    [("!words") (map (lambda (word) (make-kv-pair word 1)) (wmr-split value))]
    [("!print") (printf "out ~a\n" value) (eprintf "err\n") '()]
    [("!raise") (fail)]
    [("!exit") (exit 0)]
    [("!break") '(("k" "up\ndown"))]
    [("!tab") '(("a\tb" "v"))]
    [("!count") (wmr-count value 2) '()]
    [("!param") (list (make-kv-pair value (wmr-param value "none")))]
    [("!source") (list (make-kv-pair "source" (wmr-source)))]
    [("!file") (list (make-kv-pair value (car (file->lines (wmr-file value)))))]
    [("!hooks") (set! hooked #t) '()]
    [("!wide") `(("wide" ,(make-string (string->number value) #\x)))]
    [("!repeat") (make-list (string->number value) '("size" "v"))]
    [("!busy") (busy-until (+ (current-inexact-milliseconds) (string->number value))) '()]
    [("!sleep") (sleep 600)]
    [("!hog") (let loop ([hoard '()]) (loop (cons (make-bytes 100000 1) hoard)))]
    [("!flood") (make-list 1000000 '("k" "a value of some length"))]
    [("!shout") (let loop () (display "a line of some length\n") (loop))]
    [("!spin") (let loop () (loop))]
    [else `((,key ,value))]))

(define (end-task)
  (if hooked `(("records" ,records)) '()))
