#lang racket/base
;; Tracks the student's line. Racket's own traces name only functions, and lose tail calls.
;; So each call in the program first stores its line: one write, which leaves tail calls as they are.

(require (for-syntax racket/base) (only-in '#%unsafe unsafe-set-box*!))
(provide current-line set-line! (rename-out [noted-app #%app] [noted-top #%top] [lenient-if if]))

(define line (box 0))
(define (current-line) (unbox line))
(define (set-line! number) (set-box! line number))

(begin-for-syntax
  (define (noting form expression)
    (if (and (eq? (syntax-source form) 'program) (syntax-line form))
        #`(begin (unsafe-set-box*! line '#,(syntax-line form)) #,expression)
        expression))

  ;; A lambda would take a temporary's name, and show it in messages.
  (define (needs-temporary? part)
    (define datum (syntax-e part))
    (or (symbol? datum) (and (pair? datum) (not (eq? (syntax-e (car datum)) 'lambda))))))

;; The arguments are worked out first, because they store lines of their own.
(define-syntax (noted-app form)
  (define parts (syntax->list form))
  (cond
    [(and parts (pair? (cdr parts)))
     (define operator (cadr parts))
     (define-values (bindings call)
       (for/fold ([bindings '()] [call '()]) ([part (in-list (reverse (cdr parts)))])
         (if (and (needs-temporary? part) (not (and (eq? part operator) (identifier? part))))
             (let ([temporary (car (generate-temporaries '(argument)))])
               (values (cons (list temporary part) bindings) (cons temporary call)))
             (values bindings (cons part call)))))
     #`(let-values #,(map (lambda (each) (list (list (car each)) (cadr each))) bindings)
         #,(noting form (quasisyntax/loc form (#%app #,@call))))]
    [else (quasisyntax/loc form (#%app . #,(cdr (syntax-e form))))]))

;; A top-level name may turn out to have no definition.
(define-syntax (noted-top form)
  (define name (cdr (syntax-e form)))
  (noting name #`(#%top . #,name)))

;; Standard Scheme, unlike Racket, lets `if` go without an alternative.
(define-syntax (lenient-if form)
  (syntax-case form ()
    [(_ test then) (syntax/loc form (if test then (void)))]
    [(_ . rest) (syntax/loc form (if . rest))]))
