; Called once for each line of the input.
; A line with no tab arrives as the key.
(define (mapper key value)
  (for-each (lambda (word) (wmr-emit word 1))
            (string-tokenize key)))
