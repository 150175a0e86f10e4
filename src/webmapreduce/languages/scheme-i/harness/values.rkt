#lang racket/base
;; Takes blocks apart: records into keys and values, and groups into streams.

(require racket/fixnum srfi/41/primitive "channel.rkt")
(provide for-each-record for-each-group with-large-group)

;; A value, and how many times it occurs.
(struct run (value count) #:authentic)

(define (find data byte start end)
  (if (or (fx= start end) (fx= (bytes-ref data start) byte))
      start
      (find data byte (fx+ start 1) end)))

(define (line-end data start)
  (find data 10 start (bytes-length data)))

(define (text data start end)
  (bytes->string/utf-8 data #f start end))

(define (for-each-record data mapper)
  (let loop ([start 0])
    (when (fx< start (bytes-length data))
      (define end (line-end data start))
      (define tab (find data 9 start end))
      (start-call!)
      (mapper (text data start tab) (text data (fxmin (fx+ tab 1) end) end))
      (finish-call!)
      (loop (fx+ end 1)))))

;; Gives the key of the group at `start`, its runs, and where the next group starts.
(define (read-group data start)
  (define key (subbytes data start (line-end data start)))
  (let loop ([start start] [runs '()])
    (define key-end (line-end data start))
    (cond
      [(and (fx< start (bytes-length data)) (bytes=? key (subbytes data start key-end)))
       (define value-end (line-end data (fx+ key-end 1)))
       (define count-end (line-end data (fx+ value-end 1)))
       (define count (string->number (text data (fx+ value-end 1) count-end)))
       (loop (fx+ count-end 1) (cons (run (text data (fx+ key-end 1) value-end) count) runs))]
      [else (values (bytes->string/utf-8 key) (reverse runs) start)])))

;; `more` gives the runs that follow these, or #f.
(define (runs->stream runs more)
  (define next
    (stream-lambda (value left runs)
      (reading-on!)
      (let loop ([value value] [left left] [runs runs])
        (cond
          ;; Each is a copy, because a program may change a string in place.
          [(fx> left 0) (let ([copy (string-copy value)]) (stream-cons copy (next value (fx- left 1) runs)))]
          [(pair? runs) (loop (run-value (car runs)) (run-count (car runs)) (cdr runs))]
          [(more) => (lambda (runs) (loop #f 0 runs))]
          [else stream-null]))))
  (next #f 0 runs))

(define (for-each-group data reducer)
  (let loop ([start 0])
    (when (fx< start (bytes-length data))
      (define-values (key runs end) (read-group data start))
      (start-call!)
      (reducer key (runs->stream runs (lambda () #f)))
      (finish-call!)
      (loop end))))

;; The stream fetches each piece as the reducer reaches it. On return, the last one is the block in hand.
(define (with-large-group kind data reducer)
  (define skipped? #f)
  (define (next-piece)
    (finish-block)
    (define-values (next-kind data) (read-block))
    (set! kind next-kind)
    data)
  (define (more)
    (when skipped? (error "A large group's values cannot be read after its reducer has returned."))
    (and (eq? kind 'piece)
         (let-values ([(key runs end) (read-group (next-piece) 0)]) runs)))
  (define-values (key runs end) (read-group data 0))
  (start-call!)
  (reducer key (runs->stream runs more))
  (let skip ()
    (when (eq? kind 'piece)
      (set! skipped? #t)
      (next-piece)
      (skip)))
  (finish-call!))
