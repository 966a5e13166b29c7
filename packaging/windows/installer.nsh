; WindowsApps is on every user's PATH already, so the installer never has to rewrite that variable.
!macro customInstall
  SetOutPath "$LOCALAPPDATA\Microsoft\WindowsApps"
  File "${BUILD_RESOURCES_DIR}\windows\tender.cmd"
  SetOutPath "$INSTDIR"
!macroend

!macro customUnInstall
  Delete "$LOCALAPPDATA\Microsoft\WindowsApps\tender.cmd"
!macroend
