#lang racket/base
;; Blocks from the task runner, and frames to it: emitted pairs, counters, progress and errors.

(require (only-in '#%unsafe unsafe-file-descriptor->port) racket/fixnum (only-in "line.rkt" current-line))
(provide read-block finish-block start-call! finish-call! reading-on! progress-is-due!
         source-name set-source! emit-pair! add-count! fail)

(define blocks (unsafe-file-descriptor->port 3 'blocks '(read)))
(define frames (unsafe-file-descriptor->port 4 'frames '(write)))
(define logs (list (current-output-port) (current-error-port)))

(define BUFFER-BYTES 262144)
(define buffer (make-bytes BUFFER-BYTES))
(define filled 0)
(define buffered 0) ; pairs in the buffer
(define sent 0)
(define counters (make-hash))

(define mode 'fast)
(define call 0) ; within the block
(define marks '()) ; latest first
(define progress-due? #f)
(define source #"")

;; Gives the block's kind and its bytes.
(define (read-block)
  (define header (read-line blocks))
  (when (eof-object? header) (exit 0))
  (define words (regexp-split #rx" " header))
  (set! mode (string->symbol (cadr words)))
  (set! call 0)
  (values (string->symbol (car words)) (read-bytes (string->number (caddr words)) blocks)))

(define (finish-block)
  (flush-logs)
  (for ([(name amount) (in-hash counters)])
    (send 'counters 0 (string->bytes/utf-8 (format "~a\t~a\n" amount name))))
  (hash-clear! counters)
  (report 'done))

;; Each is a new string, because a program may change one in place.
(define (source-name)
  (bytes->string/utf-8 source))

(define (set-source! line)
  (set! source (subbytes line 0 (- (bytes-length line) 1))))

(define (start-call!)
  (when (or progress-due? (eq? mode 'careful)) (report 'at)))

(define (finish-call!)
  (when (eq? mode 'trace) (set! marks (cons (+ sent buffered) marks)))
  (set! call (fx+ call 1)))

(define (reading-on!)
  (when progress-due? (report 'at)))

(define (progress-is-due!)
  (set! progress-due? #t))

(define (emit-pair! key value)
  ;; A character takes at most four bytes.
  (define most (fx+ 2 (fx* 4 (fx+ (string-length key) (string-length value)))))
  (when (fx> (fx+ filled most) BUFFER-BYTES) (flush-pairs))
  (cond
    [(eq? mode 'careful) (send-alone 'pair (current-line) key value)]
    [(fx> most BUFFER-BYTES) (send-alone 'pairs 1 key value)]
    [else (set! filled (put! value 10 (put! key 13 filled)))
          (set! buffered (fx+ buffered 1))]))

;; Copies text and one more byte into the buffer, and gives the position after them.
(define (put! text last-byte start)
  (define (finish end)
    (bytes-set! buffer end last-byte)
    (fx+ end 1))
  (let loop ([index 0] [at start])
    (cond
      [(fx= index (string-length text)) (finish at)]
      [(char<? (string-ref text index) #\u80)
       (bytes-set! buffer at (char->integer (string-ref text index)))
       (loop (fx+ index 1) (fx+ at 1))]
      [else (define rest (string->bytes/utf-8 text #f index))
            (bytes-copy! buffer at rest)
            (finish (fx+ at (bytes-length rest)))])))

(define (send-alone kind number key value)
  (set! sent (+ sent 1))
  (send kind number (bytes-append (string->bytes/utf-8 key) #"\r" (string->bytes/utf-8 value) #"\n")))

(define (add-count! name amount)
  (hash-update! counters (regexp-replace* #rx"\n" (shortened name 1000) " ") (lambda (sum) (+ sum amount)) 0))

(define (fail type message)
  (define line (current-line))
  (flush-logs)
  (report 'at)
  (send 'error call (string->bytes/utf-8 (format "~a\n~a\n~a" type line (shortened message 2000))))
  (exit 0))

(define (report kind)
  (set! progress-due? #f)
  (flush-pairs)
  (define text (open-output-bytes))
  (for ([mark (in-list (reverse marks))] [index (in-naturals)])
    (fprintf text (if (zero? index) "~a" " ~a") mark))
  (set! marks '())
  (send kind call (get-output-bytes text)))

(define (flush-pairs)
  (unless (eq? buffered 0)
    (send 'pairs buffered buffer filled)
    (set! sent (+ sent buffered))
    (set! buffered 0)
    (set! filled 0)))

(define (flush-logs)
  (for ([log (in-list logs)] #:unless (port-closed? log))
    (flush-output log)))

(define (send kind number data [size (bytes-length data)])
  (fprintf frames "~a ~a ~a\n" kind number size)
  (write-bytes data frames 0 size)
  (flush-output frames))

(define (shortened text most)
  (substring text 0 (min most (string-length text))))
