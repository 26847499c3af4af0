; Some lanes return early. A wave can only end
; as a whole, so its returns must first become
; one block that every lane reaches.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @clamp(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %n = load i32, ptr addrspace(1) %slot
  %large = icmp ugt i32 %n, 9
  br i1 %large, label %saturate, label %scale

saturate:
  store i32 255, ptr addrspace(1) %slot
  ret void

scale:
  %scaled = mul i32 %n, 25
  store i32 %scaled, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
