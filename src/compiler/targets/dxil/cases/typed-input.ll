; PASSES: dxil-finalize-linkage,dxil-translate-metadata,dxil-op-lower
; REMARK: Made every pointer a ptr
; REMARK: Set the shader flags doubles, waveOps
target triple = "dxil-pc-shadermodel6.2-compute"

; CHECK: @total = internal addrspace(3) global double
@total = private addrspace(3) global double undef

; NOT: @unused
define hidden void @unused() {
  ret void
}

; CHECK: define void @main()
; NEXT: call double @dx.op.waveActiveOp.f64(i32 119, double 1.000000e+00, i8 0, i8 0)
; NEXT: ptr addrspace(3) @total
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  %sum = call double @llvm.dx.wave.reduce.sum.f64(double 1.0)
  store double %sum, double addrspace(3)* @total
  ret void
}

; CHECK: !{!"cs", i32 6, i32 2}
; CHECK: !{i32 8, i32 4, i32 1}
