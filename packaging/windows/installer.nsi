; A per-user installer. windows_package.py defines VERSION, PAYLOAD, KIBIBYTES and OUTPUT.
Target amd64-unicode
Name "Gimbalscope"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Gimbalscope"

!include LogicLib.nsh
!include MUI2.nsh

!define RUNTIME "$INSTDIR\gimbalscope-runtime"
!define WINDOW "$INSTDIR\gimbalscope-window.exe"
!define ICON "$INSTDIR\gimbalscope.ico"
!define DOCUMENT "Gimbalscope.Document"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Gimbalscope"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Gimbalscope"
VIAddVersionKey FileDescription "Gimbalscope installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Gimbalscope contributors"

!define MUI_ICON "${PAYLOAD}/gimbalscope.ico"
!define MUI_UNICON "${PAYLOAD}/gimbalscope.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing, nor replaced.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Close Gimbalscope first." /SD IDCANCEL IDRETRY`
      Abort "Gimbalscope is still running."
    ${EndIf}
  ${Loop}
!macroend

!macro RemoveRuntime
  !insertmacro WaitUntilClosed "${RUNTIME}\pythonw.exe"
  !insertmacro WaitUntilClosed "${RUNTIME}\python.exe"
  RMDir /r "${RUNTIME}"
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; An older version's modules must not linger beside the new ones.
  !insertmacro RemoveRuntime
  SetOutPath "$INSTDIR"
  File /r "${PAYLOAD}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; This becomes the shortcut's working folder, where file dialogs start.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Gimbalscope.lnk" "${WINDOW}" "" "${ICON}"

  WriteRegStr HKCU "${CLASSES}\.gimbal" "" "${DOCUMENT}"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}" "" "Gimbalscope document"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "Gimbalscope"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveRuntime
  Delete "$SMPROGRAMS\Gimbalscope.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.gimbal" ""
  ${If} $0 == "${DOCUMENT}"
    DeleteRegKey HKCU "${CLASSES}\.gimbal"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${DOCUMENT}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro AnnounceAssociations

  ; By name, so that anything the user has put here stays.
  Delete "$INSTDIR\gimbalscope.exe"
  Delete "${WINDOW}"
  Delete "${ICON}"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
