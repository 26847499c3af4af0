; PASSES: structurizecfg
; REMARK: the edges of its indirectbr cannot be rewired
; CHECK: indirectbr ptr %target, [label %a, label %b]
define void @computed(ptr %target) {
entry:
  indirectbr ptr %target, [label %a, label %b]
a:
  br label %b
b:
  ret void
}
