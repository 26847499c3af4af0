; The cycle of %left and %right can be entered
; at either block, so neither is its header.
; fix-irreducible sends every way in through one
; new block, which makes it a loop.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @zigzag(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %left, label %right

left:
  %a = phi i32 [ %lane, %entry ], [ %doubled, %right ]
  %bumped = add i32 %a, 3
  br label %right

right:
  %b = phi i32 [ %lane, %entry ], [ %bumped, %left ]
  %doubled = shl i32 %b, 1
  %again = icmp ult i32 %doubled, 100
  br i1 %again, label %left, label %done

done:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %doubled, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
