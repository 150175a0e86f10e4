; Called once for each distinct key, with a
; stream of that key's values, as strings.
(define (reducer key values)
  (wmr-emit key (sum values 0)))

(define (sum values total)
  (if (stream-null? values)
      total
      (sum (stream-cdr values)
           (+ total
              (string->number
               (stream-car values))))))
