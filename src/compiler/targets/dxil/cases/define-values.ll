; PASSES: dxil-op-lower,dxil-define-values
; REMARK: Put zero in place of an undefined value
target triple = "dxil-pc-shadermodel6.6-compute"

; The third component is left out by the mask, so it must stay undef.
; CHECK: fmul float %x, 0.000000e+00
; CHECK: float %scaled, float 0.000000e+00, float undef, float undef, i8 3
; CHECK: store float undef, ptr %slot
define void @main(float %x) {
  %slot = alloca float
  %buffer = call target("dx.RawBuffer", <2 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false, ptr null)
  %scaled = fmul float %x, undef
  %half = insertelement <2 x float> poison, float %scaled, i32 0
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", <2 x float>, 1, 0) %buffer, i32 0, i32 0, <2 x float> %half)
  store float undef, ptr %slot
  ret void
}
