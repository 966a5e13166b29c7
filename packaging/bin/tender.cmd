@echo off
rem The tender command of an installed app on Windows.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Tender.exe" "%~dp0tender.cjs" %*
