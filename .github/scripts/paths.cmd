@echo off
rem Reads and writes plans from cmd. Run from the repository's root: paths.cmd PROGRAM
setlocal
set "program=%~1"
set "totals=Plan: 6 to add, 6 to change, 4 to destroy."
if not defined PLANINSPECT_TEST_DRIVE goto :unset
if not defined PLANINSPECT_TEST_SHARE goto :unset

call :check "%TEMP%\cmd plans"
if errorlevel 1 exit /b 1
call :check "%PLANINSPECT_TEST_DRIVE%cmd plans"
if errorlevel 1 exit /b 1
call :check "%PLANINSPECT_TEST_SHARE%\cmd plans"
exit /b %errorlevel%

:check
set "dir=%~1"
if exist "%dir%" rmdir /s /q "%dir%"
mkdir "%dir%"
copy /b testdata\corpus\aws-stack\tf-1.15.5.plan "%dir%\x.plan" >nul

set "step=read by an absolute path"
"%program%" "%dir%\x.plan" >"%dir%\shown.txt"
if not "%errorlevel%"=="0" goto :fail
find "%totals%" <"%dir%\shown.txt" >nul
if not "%errorlevel%"=="0" goto :fail

set "step=expand a pattern, and write by an absolute path"
"%program%" "%dir%\*.plan" -o "%dir%\out.txt"
if not "%errorlevel%"=="0" goto :fail
find "%totals%" <"%dir%\out.txt" >nul
if not "%errorlevel%"=="0" goto :fail

set "step=give status 2 for a plan that cmd holds open"
"%program%" -detailed-exitcode "%dir%\x.plan" <"%dir%\x.plan" >nul 2>nul
if not "%errorlevel%"=="2" goto :fail

set "step=explain a missing plan"
"%program%" "%dir%\missing.plan" 2>"%dir%\error.txt"
if not "%errorlevel%"=="1" goto :fail
find "[not-found]" <"%dir%\error.txt" >nul
if not "%errorlevel%"=="0" goto :fail

set "step=explain a backslash before the closing quote"
"%program%" 2>"%dir%\error.txt" "%dir%\" --all
if not "%errorlevel%"=="1" goto :fail
find "closing quote" <"%dir%\error.txt" >nul
if not "%errorlevel%"=="0" goto :fail

set "step=refuse to replace a file that cmd holds open, and leave it whole"
echo the old report>"%dir%\held.txt"
"%program%" "%dir%\x.plan" --force -o "%dir%\held.txt" <"%dir%\held.txt" 2>"%dir%\error.txt"
if not "%errorlevel%"=="1" goto :fail
find "another program" <"%dir%\error.txt" >nul
if not "%errorlevel%"=="0" goto :fail
find "the old report" <"%dir%\held.txt" >nul
if not "%errorlevel%"=="0" goto :fail
if exist "%dir%\.planinspect-*" goto :fail

set "step=replace it once it is closed"
"%program%" "%dir%\x.plan" --force -o "%dir%\held.txt"
if not "%errorlevel%"=="0" goto :fail
find "%totals%" <"%dir%\held.txt" >nul
if not "%errorlevel%"=="0" goto :fail

rmdir /s /q "%dir%"
echo ok: %dir%
exit /b 0

:fail
echo FAILED in %dir% with status %errorlevel%: %step%
if exist "%dir%\error.txt" type "%dir%\error.txt"
exit /b 1

:unset
echo FAILED: set PLANINSPECT_TEST_DRIVE and PLANINSPECT_TEST_SHARE
exit /b 1
