; All twelve samples are needed twice: for their
; sum, and again once the mean is known. So all
; twelve are live at once, and each holds a
; VGPR.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @spread(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [3 x <4 x float>], ptr addrspace(1) %in, i32 %lane
  %second = getelementptr <4 x float>, ptr addrspace(1) %row, i32 1
  %third = getelementptr <4 x float>, ptr addrspace(1) %row, i32 2
  %a = load <4 x float>, ptr addrspace(1) %row
  %b = load <4 x float>, ptr addrspace(1) %second
  %c = load <4 x float>, ptr addrspace(1) %third
  %ab = fadd <4 x float> %a, %b
  %sum = fadd <4 x float> %ab, %c
  %mean = fmul <4 x float> %sum, splat (float 0x3FD5555560000000)
  %a.off = fsub <4 x float> %a, %mean
  %a.square = fmul <4 x float> %a.off, %a.off
  %b.off = fsub <4 x float> %b, %mean
  %b.square = fmul <4 x float> %b.off, %b.off
  %c.off = fsub <4 x float> %c, %mean
  %c.square = fmul <4 x float> %c.off, %c.off
  %partial = fadd <4 x float> %a.square, %b.square
  %total = fadd <4 x float> %partial, %c.square
  %slot = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  store <4 x float> %total, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
