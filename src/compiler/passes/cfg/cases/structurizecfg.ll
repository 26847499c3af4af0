; PASSES: structurizecfg
; EXECUTE
; REMARK: Structured the region at %entry as 2 ifs, with 1 Flow block

; CHECK: %small = icmp uge i32 %low, 4
; NEXT: br i1 %small, label %else, label %Flow
; NEXT: Flow:
; NEXT: %0 = phi i32 [ %b, %else ], [ poison, %entry ]
; NEXT: %1 = phi i1 [ false, %else ], [ true, %entry ]
; NEXT: br i1 %1, label %then, label %join
; CHECK: %r = phi i32 [ %0, %Flow ], [ %a, %then ]
define i32 @diamond(i32 %x) {
entry:
  %low = and i32 %x, 7
  %small = icmp ult i32 %low, 4
  br i1 %small, label %then, label %else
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

; A loop with two exits is no region of its own. The branch that skips it must stay outside it.
; CHECK: @guarded_loop
; CHECK: %i = phi i32
define i32 @guarded_loop(i32 %x) {
entry:
  %limit = and i32 %x, 7
  %skip = icmp eq i32 %limit, 0
  br i1 %skip, label %early, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i32 %i, %limit
  br i1 %hit, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
early:
  %at = phi i32 [ 100, %entry ], [ %i, %loop ]
  br label %done
done:
  %r = phi i32 [ %at, %early ], [ -1, %latch ]
  ret i32 %r
}
