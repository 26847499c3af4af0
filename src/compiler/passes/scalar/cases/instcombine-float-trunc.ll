; PASSES: instcombine
; EXECUTE
; CHECK: @llvm.trunc.f32(float %x)
define float @twice(float %x) {
  %once = call float @llvm.trunc.f32(float %x)
  %again = call float @llvm.trunc.f32(float %once)
  ret float %again
}
