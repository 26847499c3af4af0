; PASSES: structurizecfg
; ERROR: cannot handle a cycle with several entries: run fix-irreducible before it
define void @two_entries(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %c, label %a, label %done
done:
  ret void
}
