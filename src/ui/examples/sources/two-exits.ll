; A search that ends in one of two places. The
; structurizer needs loops with a single exit
; block, so unify-loop-exits adds one that
; remembers where each lane was going.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first_bit(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %test

test:
  %bit = phi i32 [ 0, %entry ], [ %next, %advance ]
  %shifted = lshr i32 %lane, %bit
  %set = trunc i32 %shifted to i1
  br i1 %set, label %found, label %advance

advance:
  %next = add i32 %bit, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %test, label %missing

found:
  store i32 %bit, ptr addrspace(1) %slot
  br label %done

missing:
  store i32 -1, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
