; One step of the Collatz sequence in each lane.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @collatz(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %n = load i32, ptr addrspace(1) %slot
  %odd = trunc i32 %n to i1
  br i1 %odd, label %grow, label %halve

grow:
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  br label %done

halve:
  %down = lshr i32 %n, 1
  br label %done

done:
  %next = phi i32 [ %up, %grow ], [ %down, %halve ]
  store i32 %next, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
