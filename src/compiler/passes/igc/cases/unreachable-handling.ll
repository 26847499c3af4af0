; PASSES: igc-unreachable-handling
; CHECK: stuck:
; NEXT: ret i32 undef
; NEXT: done:
; NEXT: %r = phi i32 [ 1, %entry ]
; NOT: island
define i32 @ends(i1 %c) {
entry:
  br i1 %c, label %stuck, label %done
stuck:
  unreachable
island:
  br i1 %c, label %island, label %done
done:
  %r = phi i32 [ 1, %entry ], [ 2, %island ]
  ret i32 %r
}
