; PASSES: simplifycfg<hoist-common-insts;sink-common-insts>
target triple = "amdgcn-amd-amdhsa"

; CHECK: @plain
; NOT: br
; CHECK: %a = load i32
; NEXT: %.sink = select i1 %c, i32 1, i32 2
; NEXT: add i32 %a, %.sink
; NEXT: store i32
; NEXT: ret void
define void @plain(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  %a1 = add nsw i32 %a, 1
  store i32 %a1, ptr %p
  br label %join
else:
  %b = load i32, ptr %p
  %b2 = add i32 %b, 2
  store i32 %b2, ptr %p
  br label %join
join:
  ret void
}

; Each ballot counts the lanes of its own arm, so they are neither merged nor speculated.
; CHECK: br i1 %c, label %then, label %else
; CHECK: %a = call i64 @llvm.amdgcn.ballot
; CHECK: %b = call i64 @llvm.amdgcn.ballot
define i64 @convergent(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %join
else:
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %join
join:
  %r = phi i64 [ %a, %then ], [ %b, %else ]
  ret i64 %r
}

declare i64 @llvm.amdgcn.ballot.i64(i1)

; A swifterror pointer may not pass through a phi or a select.
; CHECK: store ptr null, ptr %plain
; CHECK: store ptr null, ptr %error
define swiftcc void @restricted(i1 %c, ptr %plain, ptr swifterror %error) {
entry:
  br i1 %c, label %then, label %else
then:
  store ptr null, ptr %plain
  br label %join
else:
  store ptr null, ptr %error
  br label %join
join:
  ret void
}
