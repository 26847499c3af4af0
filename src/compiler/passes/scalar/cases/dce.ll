; PASSES: dce
; REMARK: Removed 2 unused instructions
; CHECK: define void @unused
; NEXT: %kept = load volatile i32
; NEXT: ret void
define void @unused(ptr %p) {
  %plain = load i32, ptr %p
  %kept = load volatile i32, ptr %p
  %sum = add i32 %plain, %kept
  ret void
}
