; PASSES: lower-matrix-intrinsics
; EXECUTE
; REMARK: Wrote a product as sums of scaled columns
; CHECK: define void @product
; NOT: call
; CHECK: ret void
define void @product(ptr %in, ptr %out) {
  %a = call <6 x i32> @llvm.matrix.column.major.load.v6i32.i32(ptr %in, i32 4, i1 false, i32 2, i32 3)
  %row = call <3 x i32> @llvm.matrix.column.major.load.v3i32.i32(ptr %in, i32 2, i1 false, i32 1, i32 3)
  %t = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %a, i32 2, i32 3)
  %square = call <9 x i32> @llvm.matrix.multiply.v9i32.v6i32.v6i32(<6 x i32> %t, <6 x i32> %a, i32 3, i32 2, i32 3)
  %p = call <3 x i32> @llvm.matrix.multiply.v3i32.v3i32.v9i32(<3 x i32> %row, <9 x i32> %square, i32 1, i32 3, i32 3)
  call void @llvm.matrix.column.major.store.v9i32.i32(<9 x i32> %square, ptr %out, i32 4, i1 false, i32 3, i32 3)
  store <3 x i32> %p, ptr %in, align 4
  ret void
}
