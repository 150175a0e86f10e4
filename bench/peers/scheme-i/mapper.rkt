#lang racket/base
(require (only-in srfi/13 string-tokenize))

(for* ([line (in-lines)] [word (in-list (string-tokenize line))])
  (write-string (string-append word "\t1\n")))
