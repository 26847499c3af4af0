; PASSES: si-annotate-control-flow
; ERROR: and structurizecfg before it
target triple = "amdgcn-amd-amdhsa"

define void @diamond(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  ret void
}
