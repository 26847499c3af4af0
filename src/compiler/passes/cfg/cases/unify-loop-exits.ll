; PASSES: unify-loop-exits
; EXECUTE
; CHECK: ret i32 %twice.moved
; CHECK: loop.exit.guard:
; NEXT: %twice.moved = phi i32 [ poison, %loop ], [ %twice, %body ]
; NEXT: %Guard.spent = phi i1 [ true, %loop ], [ false, %body ]
; NEXT: br i1 %Guard.spent, label %spent, label %found
define i32 @search(i32 %x) {
entry:
  %wanted = and i32 %x, 15
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %last = icmp eq i32 %i, 5
  br i1 %last, label %spent, label %body
body:
  %twice = shl i32 %i, 1
  %next = add i32 %i, 1
  %hit = icmp eq i32 %twice, %wanted
  br i1 %hit, label %found, label %loop
found:
  ret i32 %twice
spent:
  ret i32 -1
}
