; PASSES: dxil-prepare
; REMARK: Removed attributes that DXIL lacks
target triple = "dxil-pc-shadermodel6.6-compute"

; CHECK: define float @main(float %x, ptr noalias %agreed, ptr %mixed)
; NEXT: %negated = fsub fast float -0.000000e+00, %x
; NEXT: %r = call float @helper(float inreg %negated)
; NEXT: store float %r, ptr %agreed
; NEXT: %1 = bitcast ptr %mixed to ptr
; NEXT: store float %r, ptr %1
; NEXT: %2 = bitcast ptr %mixed to ptr
; NEXT: store i32 0, ptr %2
define noundef float @main(float noundef %x, ptr noalias %agreed, ptr %mixed) #0 {
  %negated = fneg fast float %x
  %frozen = freeze float %negated
  %r = call nofpclass(nan) float @helper(float inreg noundef %frozen)
  store float %r, ptr %agreed
  store float %r, ptr %mixed
  store i32 0, ptr %mixed
  ret float %r
}

; CHECK: invoke float @helper(float inreg %x)
define void @unwinds(float %x) personality ptr null {
  %r = invoke noundef float @helper(float inreg noundef %x) to label %done unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  br label %done
done:
  ret void
}

declare float @helper(float inreg)

; CHECK: attributes #0 = { nounwind "fp32-denorm-mode"="ftz" }
attributes #0 = { nounwind willreturn "fp32-denorm-mode"="ftz" "frame-pointer"="all" }
