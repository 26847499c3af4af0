; PASSES: dxil-legalize
; EXECUTE
; REMARK: Widened 3 instructions
target triple = "dxil-pc-shadermodel6.6-library"

; Without dx.nativelowprec, a driver may compute an i16 in 32 bits.
; CHECK: define i32 @wrap
; NOT: i16
; CHECK: and i32 %sum1, 65535
; CHECK: never:
; NEXT: unreachable
define i32 @wrap(i32 %x) {
  %narrow = trunc i32 %x to i16
  %sum = add i16 %narrow, -2
  %wide = zext i16 %sum to i32
  br i1 true, label %done, label %never
done:
  ret i32 %wide
never:
  unreachable
}

; CHECK: define void @returns
; CHECK: never:
; NEXT: ret void
define void @returns() {
  br i1 true, label %done, label %never
done:
  ret void
never:
  unreachable
}

; CHECK: getelementptr inbounds nuw [2 x i32], ptr %pair, i32 0, i32 0
; NEXT: store i32 %x
define i32 @first(i32 %x) {
  %pair = alloca [2 x i32]
  store i32 %x, ptr %pair
  %same = load i32, ptr %pair
  ret i32 %same
}
