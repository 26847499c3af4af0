; PASSES: structurizecfg<skip-uniform-regions>
; REMARK: all lanes take its branches the same way
; CHECK: br i1 %flag, label %then, label %else, !structurizecfg.uniform
; NOT: Flow
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @uniform(ptr addrspace(1) %out, i1 %flag) {
entry:
  br i1 %flag, label %then, label %else
then:
  store i32 1, ptr addrspace(1) %out
  br label %join
else:
  store i32 2, ptr addrspace(1) %out
  br label %join
join:
  ret void
}
