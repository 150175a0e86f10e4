#lang racket/base
;; Compiles the harness into the current folder, and indexes the names that the libraries offer.

(require racket/list syntax/modread)

;; Each comes after those that it requires.
(define MODULES '("line" "channel" "values" "api" "program" "check" "watch" "main"))

;; What programs see. Of two libraries with the same name, the later wins.
(define LIBRARIES '(srfi/14 scheme racket/base srfi/1 srfi/6 srfi/13 srfi/41))

;; Quicker to load, and enough for many of the same bindings.
(define PARTS '(racket/base srfi/41/primitive racket/list racket/string racket/math))

(define (compile-module folder name)
  (define source (build-path folder (string-append name ".rkt")))
  (define form
    (with-module-reading-parameterization
     (lambda () (call-with-input-file source (lambda (in) (read-syntax source in))))))
  (parameterize ([current-namespace (make-base-namespace)]
                 [current-load-relative-directory (current-directory)])
    (with-output-to-file (build-path "compiled" (string-append name "_rkt.zo"))
      (lambda () (write (compile (check-module-form form 'ignored source)))))))

;; A table from each name that a library exports to where that name is defined.
(define (bindings-of library)
  (parameterize ([current-namespace (make-base-empty-namespace)])
    (namespace-require library)
    (for/hasheq ([name (namespace-mapped-symbols)])
      (define binding (identifier-binding (namespace-symbol->identifier name)))
      (values name (list (module-path-index-resolve (first binding)) (second binding))))))

(define (library-index)
  (define bindings (for/hasheq ([each (append PARTS LIBRARIES)]) (values each (bindings-of each))))
  (define (quickest library name binding)
    (or (findf (lambda (part) (equal? binding (hash-ref (hash-ref bindings part) name #f))) PARTS)
        library))
  (define index
    (for*/hasheq ([library LIBRARIES] [(name binding) (hash-ref bindings library)])
      (values name (quickest library name binding))))
  (for/hasheq ([(name library) index] #:unless (eq? library 'racket/base))
    (values name library)))

(make-directory "compiled")
(for ([name MODULES])
  (compile-module (vector-ref (current-command-line-arguments) 0) name))
(with-output-to-file "libraries.rktd" (lambda () (write (library-index))))
