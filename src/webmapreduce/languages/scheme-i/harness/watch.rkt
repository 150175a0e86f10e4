#lang racket/base
;; A thread that watches time and memory, so that no call has to.

(require ffi/unsafe/vm "channel.rkt")
(provide start-watch)

(define TICK-MILLISECONDS 100)
(define SIGXCPU 24)

;; The collector copies what it keeps, and aborts without a report if it has no room to.
(define MOST-BYTES (quotient (* (string->number (getenv "WMR_HEAP_MIB")) 1024 1024 6) 10))

(define out-of-time? #f)

(define (start-watch)
  (define collections (make-log-receiver (current-logger) 'debug 'GC))
  (when (eq? (system-type 'vm) 'chez-scheme)
    ;; The handler may interrupt Racket's own scheduler, so it only leaves a note.
    ((vm-primitive 'register-signal-handler) SIGXCPU (lambda (_) (set! out-of-time? #t)))
    (switch-threads-after-collections))
  (thread (lambda ()
            (let watch ([tick (next-tick)])
              (define ticked? (eq? (sync tick collections) tick))
              (when out-of-time? (fail "OutOfTime" ""))
              (check-memory)
              (when ticked? (progress-is-due!))
              (watch (if ticked? (next-tick) tick))))))

(define (next-tick)
  (alarm-evt (+ (current-inexact-milliseconds) TICK-MILLISECONDS)))

(define (check-memory)
  (when (> (current-memory-use) MOST-BYTES)
    (collect-garbage)
    ;; With less room than this, it would do little but collect.
    (when (> (current-memory-use) (* 0.9 MOST-BYTES))
      (fail "OutOfMemory" ""))))

;; A thread's turn is counted in calls, and a few calls can fill the memory.
(define (switch-threads-after-collections)
  (vm-eval '(let ([collect (collect-request-handler)])
              (collect-request-handler
               (lambda ()
                 (collect)
                 (unless (zero? (set-timer 0)) (set-timer 1)))))))
