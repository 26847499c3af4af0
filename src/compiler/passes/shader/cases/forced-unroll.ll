; PASSES: dxil-loop-unroll,dxil-remove-dead-blocks
; EXECUTE
; The inner bound is a constant only in each copy of the outer loop.
; CHECK: define i32 @triangle
; NOT: br i1
; CHECK: ret i32
define i32 @triangle(i32 %x) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.inc ]
  %sum = phi i32 [ 0, %entry ], [ %part, %outer.inc ]
  %more = icmp ult i32 %i, 3
  br i1 %more, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %part = phi i32 [ %sum, %outer ], [ %grown, %body ]
  %again = icmp ule i32 %j, %i
  br i1 %again, label %body, label %outer.inc
body:
  %scaled = mul i32 %part, 3
  %grown = add i32 %scaled, %x
  %j.next = add i32 %j, 1
  br label %inner, !llvm.loop !0
outer.inc:
  %i.next = add i32 %i, 1
  br label %outer, !llvm.loop !1
end:
  ret i32 %sum
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.full"}
