@echo off
rem The packaged app's command line: its own executable stands in for Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Reins.exe" "%~dp0..\app\out\main\cli.js" %*
exit /b %errorlevel%
