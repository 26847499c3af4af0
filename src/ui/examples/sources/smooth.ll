; Each thread scales its colour, shares it with the group, and writes the direction of its sum with its neighbour's.
;
;   cbuffer Params : register(b0) { float4 tint; float gains[2]; }
;   StructuredBuffer<float4> In : register(t0);
;   RWStructuredBuffer<float4> Out : register(u0);
;   groupshared float4 tile[2][4];
;
;   [numthreads(4, 2, 1)] void main(uint2 id : SV_GroupThreadID, uint at : SV_GroupIndex) {
;     tile[id.y][id.x] = In[at] * tint * gains[id.y];
;     GroupMemoryBarrierWithGroupSync();
;     Out[at] = normalize(tile[id.y][id.x] + tile[id.y][id.x ^ 1]);
;   }
target triple = "dxil-pc-shadermodel6.6-compute"

%Params = type <{ <4 x float>, [2 x float] }>

@Params.cb = internal global target("dx.CBuffer", target("dx.Layout", %Params, 36, 0, 16)) poison
@tint = external addrspace(2) global <4 x float>
@gains = external addrspace(2) global [2 x float]
@tile = internal addrspace(3) global [2 x [4 x <4 x float>]] undef, align 16
@Params.name = private constant [7 x i8] c"Params\00"
@In.name = private constant [3 x i8] c"In\00"
@Out.name = private constant [4 x i8] c"Out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
entry:
  %params = call target("dx.CBuffer", target("dx.Layout", %Params, 36, 0, 16)) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false, ptr @Params.name)
  store target("dx.CBuffer", target("dx.Layout", %Params, 36, 0, 16)) %params, ptr @Params.cb
  %in = call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false, ptr @In.name)
  %out = call target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false, ptr @Out.name)
  %x = call i32 @llvm.dx.thread.id.in.group(i32 0)
  %y = call i32 @llvm.dx.thread.id.in.group(i32 1)
  %at = call i32 @llvm.dx.flattened.thread.id.in.group()

  %in.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <4 x float>, 0, 0) %in, i32 %at)
  %colour = load <4 x float>, ptr %in.at
  %tint = load <4 x float>, ptr addrspace(2) @tint
  %gain.at = getelementptr inbounds [2 x float], ptr addrspace(2) @gains, i32 0, i32 %y
  %gain = load float, ptr addrspace(2) %gain.at
  %gain.first = insertelement <4 x float> poison, float %gain, i32 0
  %gain.all = shufflevector <4 x float> %gain.first, <4 x float> poison, <4 x i32> zeroinitializer
  %tinted = fmul <4 x float> %colour, %tint
  %scaled = fmul <4 x float> %tinted, %gain.all
  %own.at = getelementptr inbounds [2 x [4 x <4 x float>]], ptr addrspace(3) @tile, i32 0, i32 %y, i32 %x
  store <4 x float> %scaled, ptr addrspace(3) %own.at

  call void @llvm.dx.group.memory.barrier.with.group.sync()

  %other.x = xor i32 %x, 1
  %other.at = getelementptr inbounds [2 x [4 x <4 x float>]], ptr addrspace(3) @tile, i32 0, i32 %y, i32 %other.x
  %other = load <4 x float>, ptr addrspace(3) %other.at
  %sum = fadd <4 x float> %scaled, %other
  %direction = call <4 x float> @llvm.dx.normalize.v4f32(<4 x float> %sum)
  %out.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <4 x float>, 1, 0) %out, i32 %at)
  store <4 x float> %direction, ptr %out.at
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Params.cb, ptr addrspace(2) @tint, ptr addrspace(2) @gains}
