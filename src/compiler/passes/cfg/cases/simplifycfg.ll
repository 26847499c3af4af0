; PASSES: simplifycfg
; EXECUTE

; CHECK: @diamond
; NOT: br
; CHECK: %r = select i1 %c, i32 %a, i32 %b
define i32 @diamond(i32 %x) {
entry:
  %c = trunc i32 %x to i1
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = mul i32 %x, 3
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
}

; The division would trap where the branch skips it.
; CHECK: @division
; CHECK: br i1 %safe
define i32 @division(i32 %x) {
entry:
  %d = and i32 %x, 1
  %safe = icmp ne i32 %d, 0
  br i1 %safe, label %divide, label %join
divide:
  %q = udiv i32 %x, %d
  br label %join
join:
  %r = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %r
}

; CHECK: @both
; CHECK: %or.cond = select i1 %above, i1 %below, i1 false
; NEXT: br i1 %or.cond, label %inside, label %join
define i32 @both(i32 %x) {
entry:
  %d = and i32 %x, 15
  %above = icmp ugt i32 %d, 2
  br i1 %above, label %second, label %join
second:
  %below = icmp ult i32 %d, 9
  br i1 %below, label %inside, label %join
inside:
  %q = udiv i32 %x, %d
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 0, %second ], [ %q, %inside ]
  ret i32 %r
}

; CHECK: @implied
; NOT: 777
; CHECK: }
define i32 @implied(i32 %x) {
entry:
  %big = icmp sgt i32 %x, 10
  br i1 %big, label %again, label %small
again:
  %positive = icmp ugt i32 %x, 3
  br i1 %positive, label %small, label %never
never:
  ret i32 777
small:
  ret i32 %x
}

; CHECK: @picks
; NOT: switch i32
; CHECK: select i1 %switch.selectcmp
define i32 @picks(i32 %x) {
entry:
  %key = and i32 %x, 3
  switch i32 %key, label %join [ i32 0, label %zero  i32 2, label %two  i32 9, label %zero ]
zero:
  br label %join
two:
  br label %join
join:
  %r = phi i32 [ 5, %entry ], [ 6, %zero ], [ 7, %two ]
  ret i32 %r
}
