; PASSES: forward-copies
; EXECUTE
@table = internal constant [4 x i32] [i32 3, i32 5, i32 7, i32 11]

; A copy of a copy of a constant goes. One that is written, or whose original is, stays.
; REMARK: Read @table in place of its copy %second
; CHECK: %written = alloca
; NEXT: %stale = alloca
; NOT: alloca
; CHECK: getelementptr [4 x i32], ptr @table, i32 0, i32 %i
define i32 @copies(i32 %x) {
  %first = alloca [4 x i32]
  %second = alloca [4 x i32]
  %written = alloca [4 x i32]
  %stale = alloca [4 x i32]
  %i = and i32 %x, 3
  call void @llvm.memcpy.p0.p0.i32(ptr %first, ptr @table, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %second, ptr %first, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %written, ptr %second, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %stale, ptr %written, i32 16, i1 false)
  store i32 %x, ptr %written
  %at = getelementptr [4 x i32], ptr %second, i32 0, i32 %i
  %a = load i32, ptr %at
  %b = load i32, ptr %stale
  %sum = add i32 %a, %b
  ret i32 %sum
}
