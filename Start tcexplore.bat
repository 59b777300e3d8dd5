@echo off
rem Double-click this file to install tcexplore, the first time, and open its dashboard.
setlocal
if not exist "%~dp0run.py" (
  echo Extract the whole zip file first, then double-click this file in the extracted folder.
  goto failed
)
rem Windows has a python.exe that only opens its Store, so being found is not enough.
set "PYTHON=py -3"
%PYTHON% -c "pass" >nul 2>&1
if not %errorlevel%==0 set "PYTHON=python"
%PYTHON% -c "pass" >nul 2>&1
if not %errorlevel%==0 (
  echo tcexplore needs Python. Install Python 3.13 from python.org, then double-click this file again.
  goto failed
)
%PYTHON% "%~dp0run.py" %*
if %errorlevel%==0 exit /b 0
:failed
pause
exit /b 1
