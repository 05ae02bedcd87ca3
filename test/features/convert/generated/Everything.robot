*** Settings ***
Library    Browser
Library    ReinsKeywords.py
Test Setup    Prepare The App
Test Teardown    Close The App
Test Timeout    600s

*** Variables ***
${APP_URL}    http://app.test/
&{APP}    url=${APP_URL}    source=a.yaml    secrets[0]=PASSWORD    timeout=${20}

*** Test Cases ***
Do everything [row 1]
    [Tags]    smoke
    Use Row    tea=Sencha    count=1
    Scenario Do Everything

Do everything [row 2]
    [Tags]    smoke
    Use Row    tea=Assam    count=2
    Scenario Do Everything

class
    [Setup]    Skip    Not yet
    Open The App
    Navigate Back

*** Keywords ***
Do Add
    [Arguments]    ${param_tea}
    Tap On    role=button    label=Add ${param_tea}

Clean Up
    [Tags]    robot:recursive-stop-on-failure
    Navigate Back

Clean Up (2)
    [Tags]    robot:recursive-stop-on-failure
    Press    Enter

Scenario Do Everything
    Open The App    cleanup[0].on=failure    cleanup[0].steps=Clean Up    cleanup[1].on=always
    ...    cleanup[1].steps=Clean Up (2)
    Tap On    role=button    label=Pay    within.id=cart    timeout=9
    Double Tap    idMatches=row.*    index=-1
    Long Press    sel.labelMatches=(?i)^sen    duration=0.8
    Set Checked    sel.role=switch    sel.text=Gift    checked=true
    Fill    into.role=textbox    into.label=Password    text=%{PASSWORD}
    Type    into.id[0]=a    into.id[1]=b    text=${row}[tea]    submit=true    extract.total.sel.id=total
    ...    extract.total.prop=text
    Press    Tab
    Clear    into.id=a
    Delete Text    into.id=a    count=2
    Scroll    to.label=End    within.id=list
    Drag To    from.id=a    to.id=b
    Swipe    on.id=list    direction=up
    Swipe    direction=left    amount=1
    Swipe    from[0]=1    from[1]=2    to[0]=3    to[1]=4
    Drag    on.id=list    direction=right
    Navigate Back
    Relaunch
    Wait    for.id=a
    Wait    until.gone.id=a    timeout=3
    Wait    until=settled
    Pause    seconds=1    reason=It is slow
    ${holds}=    Holds    exists.label=Accept
    IF    $holds
        Do Add    ${vars}[total]
    ELSE
        Navigate Back
    END
    Manual    label=Sign it
    Assert    count.sel.idMatches=row.*    count.atLeast=${row}[count]    value.sel.id=a    value.matches=^\\d
    ...    label.sel.id=a    label.contains=x    text.sel.id=a    text.equals=${vars}[total]    enabled.id=a
    ...    disabled.id=a    selected.id=a    focused.id=a    visible.id=a
    Right Tap    css=#a > b    at[0]=1    at[1]=2    modifiers[0]=Shift
    Hover Over    label=Menu
    Select Option    sel.label=Sort    label[0]=A    label[1]=B
    Select All    into.id=a
    Copy
    Paste    into.id=b
    Navigate To    /cart
    Navigate Forward
    Reload Page
    Set Viewport    width=390    height=844
    Assert    url.contains=/cart    title.equals=Cart    attribute.sel.id=a    attribute.name=open
    ...    attribute.absent=true    attribute2.sel.id=a    attribute2.name=b    attribute2.equals=c
