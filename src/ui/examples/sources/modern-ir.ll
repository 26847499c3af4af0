; DXIL is LLVM 3.7, which has no fneg, no
; freeze, no opaque pointers and few of today's
; attributes. dxil-prepare rewrites or drops
; each of them.
target triple = "dxil-unknown-shadermodel6.0-library"

define noundef float @flip(float noundef %x, ptr %bits) #0 {
entry:
  %steady = freeze float %x
  %flipped = fneg float %steady
  %scaled = call noundef float @scale(float noundef %flipped) #0
  store i32 0, ptr %bits
  store float %scaled, ptr %bits
  ret float %scaled
}

declare noundef float @scale(float noundef) #0

attributes #0 = { nofree nounwind willreturn }
