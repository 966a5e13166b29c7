@echo off
rem The tender command of an installed app on Windows.
setlocal
rem This is for the programs of the user, and Electron would obey it.
set "TENDER_USER_NODE_OPTIONS=%NODE_OPTIONS%"
set NODE_OPTIONS=
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Tender.exe" "%~dp0tender.cjs" %*
