; Called once for each line of the input.
; A line with no tab arrives as the key.
(define (mapper key value)
  (map (lambda (word) (make-kv-pair word 1))
       (string-tokenize key)))
