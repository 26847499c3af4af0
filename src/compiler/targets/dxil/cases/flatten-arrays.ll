; PASSES: dxil-data-scalarization,dxil-flatten-arrays
; EXECUTE
; REMARK: Flattened @pairs.scalarized from [2 x [2 x i32]] to [4 x i32]
target triple = "dxil-pc-shadermodel6.6-library"

; CHECK: @pairs.scalarized.1dim = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@pairs = internal constant [2 x <2 x i32>] [<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>]

; CHECK: %1 = mul i32 %row, 2
; NEXT: %2 = add i32 1, %1
; NEXT: %y.at = getelementptr [4 x i32], ptr @pairs.scalarized.1dim, i32 0, i32 %2
define i32 @second(i32 %i) {
  %row = and i32 %i, 1
  %pair.at = getelementptr [2 x <2 x i32>], ptr @pairs, i32 0, i32 %row
  %y.at = getelementptr i8, ptr %pair.at, i32 4
  %y = load i32, ptr %y.at
  ret i32 %y
}
