#lang racket/base

(define (finish word total)
  (when word (printf "~a\t~a\n" word total)))

(define (tab-in line [index 0])
  (if (char=? (string-ref line index) #\tab) index (tab-in line (+ index 1))))

(for/fold ([word #f] [total 0] #:result (finish word total)) ([line (in-lines)])
  (define tab (tab-in line))
  (define next (substring line 0 tab))
  (define count (string->number (substring line (+ tab 1))))
  (cond
    [(equal? next word) (values word (+ total count))]
    [else (finish word total) (values next count)]))
