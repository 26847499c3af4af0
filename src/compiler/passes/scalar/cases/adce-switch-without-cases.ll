; PASSES: adce
; CHECK: entry:
; NEXT: br label %next
define void @f(i32 %x) {
entry:
  %dead = add i32 %x, 1
  switch i32 %dead, label %next []
next:
  ret void
}
