; PASSES: jump-threading
; REMARK: Did not thread %test: its branch is divergent
target triple = "amdgcn-amd-amdhsa"

; CHECK: @uniform
; NOT: phi i1
; CHECK: @divergent
; CHECK: %again = phi i1
define amdgpu_kernel void @uniform(i1 %c, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %first, label %test
first:
  store i32 1, ptr addrspace(1) %p
  br label %test
test:
  %again = phi i1 [ true, %first ], [ false, %entry ]
  br i1 %again, label %second, label %done
second:
  store i32 2, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

define void @divergent(i1 %c, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %first, label %test
first:
  store i32 1, ptr addrspace(1) %p
  br label %test
test:
  %again = phi i1 [ true, %first ], [ false, %entry ]
  br i1 %again, label %second, label %done
second:
  store i32 2, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
