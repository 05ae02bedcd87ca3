*** Settings ***
Library    Browser    timeout=20s    retry_assertions_for=20s

*** Variables ***
${APP_URL}    http://app.test/

*** Test Cases ***
Do everything [row 1]
    [Tags]    smoke
    Scenario Do Everything    Sencha    1
    [Teardown]    Clean Up After Do Everything    Sencha    1

Do everything [row 2]
    [Tags]    smoke
    Scenario Do Everything    Assam    2
    [Teardown]    Clean Up After Do Everything    Assam    2

class
    Skip    Not yet
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    Go Back

*** Keywords ***
Do Add
    [Arguments]    ${param_tea}
    Click    role=button[name=${{json.dumps(" ".join(("Add"+chr(32)+$param_tea).split()), ensure_ascii=False)}}s]

Scenario Do Everything
    [Arguments]    ${row_tea}    ${row_count}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    Set Browser Timeout    9s    scope=Test
    Set Retry Assertions For    9s    scope=Test
    Click    css=[data-testid="cart"] >> visible=true >> role=button[name="Pay"s]
    Set Browser Timeout    20s    scope=Test
    Set Retry Assertions For    20s    scope=Test
    Click With Options    internal:testid=[data-testid=/^row\\..*$/] >> visible=true >> nth=-1    left    clickCount=2
    Click With Options    internal:text=/^sen/iu >> visible=true    left    delay=0.8s
    Check Checkbox    role=switch >> internal:has-text="Gift"i
    Fill Secret    role=textbox[name="Password"s]    %PASSWORD
    Press Keys    css=[data-testid="a"], [data-testid="b"] >> visible=true    End
    Type Text    css=*:focus    ${row_tea}    clear=False
    Keyboard Key    press    Enter
    ${read}=    Get Text    css=[data-testid="total"] >> visible=true
    VAR    ${var_total}    ${read}    scope=TEST
    Keyboard Key    press    Tab
    Clear Text    css=[data-testid="a"] >> visible=true
    Press Keys    css=[data-testid="a"] >> visible=true    End
    Repeat Keyword    2    Keyboard Key    press    Backspace
    Scroll To Element    internal:text="End"s >> internal:or="css=[aria-label=\\"End\\"]" >> visible=true
    Drag And Drop    css=[data-testid="a"] >> visible=true    css=[data-testid="b"] >> visible=true    steps=8
    Scroll By    css=[data-testid="list"] >> visible=true    vertical=90    horizontal=0
    Scroll By    ${None}    vertical=0    horizontal=1280
    Mouse Button    down    1    2
    Mouse Move    3    4    steps=8
    Mouse Button    up
    Drag And Drop Relative To    css=[data-testid="list"] >> visible=true    160    0    steps=8
    Go Back
    Go To    ${APP_URL}
    Get Element Count    css=[data-testid="a"] >> visible=true    >    0
    Set Browser Timeout    3s    scope=Test
    Set Retry Assertions For    3s    scope=Test
    Get Element Count    css=[data-testid="a"] >> visible=true    ==    0
    Set Browser Timeout    20s    scope=Test
    Set Retry Assertions For    20s    scope=Test
    Run Keyword And Ignore Error    Wait For Load State    networkidle
    Sleep    1s    It is slow
    ${holds}=    Holds Now    Get Element Count    internal:text="Accept"s >> internal:or="css=[aria-label=\\"Accept\\"]" >> visible=true    >    0
    IF    $holds
        Do Add    ${var_total}
    ELSE
        Go Back
    END
    Fail    This step needs a person: Sign it
    Get Element Count    internal:testid=[data-testid=/^row\\..*$/] >> visible=true    >=    ${row_count}
    Get Property    css=[data-testid="a"] >> visible=true    value    matches    ^\\d
    Get Element Count    css=[data-testid="a"] >> internal:and="internal:text=/x/u" >> visible=true    ==    1
    Get Text    css=[data-testid="a"] >> visible=true    ==    ${var_total}
    Get Element States    css=[data-testid="a"] >> visible=true    contains    enabled
    Get Element States    css=[data-testid="a"] >> visible=true    contains    disabled
    Get Element Count    css=[data-testid="a"] >> internal:and="css=:checked, [aria-checked=true], [aria-selected=true], [aria-pressed=true]" >> visible=true    ==    1
    Get Element States    css=[data-testid="a"] >> visible=true    contains    focused
    Get Element States    css=[data-testid="a"] >> visible=true    contains    visible
    Click With Options    css=#a > b >> visible=true    right    Shift    position_x=1    position_y=2
    Hover    internal:text="Menu"s >> internal:or="css=[aria-label=\\"Menu\\"]" >> visible=true
    Select Options By    internal:label="Sort"s >> internal:or="internal:attr=[placeholder=\\"Sort\\"s]" >> visible=true    label    A    B
    Press Keys    css=[data-testid="a"] >> visible=true    ControlOrMeta+A
    Keyboard Key    press    ControlOrMeta+C
    Press Keys    css=[data-testid="b"] >> visible=true    End    ControlOrMeta+V
    Go To    /cart
    Go Forward
    Reload
    Set Viewport Size    390    844
    Get Url    *=    /cart
    Get Title    ==    Cart
    Get Attribute Names    css=[data-testid="a"] >> visible=true    validate    "open" not in value
    Get Attribute    css=[data-testid="a"] >> visible=true    b    ==    c

Clean Up After Do Everything
    [Arguments]    ${row_tea}    ${row_count}
    IF    $TEST_STATUS == "FAIL"
        Go Back
    END
    Keyboard Key    press    Enter

Open The App
    [Arguments]    &{context}
    New Context    baseURL=${APP_URL}    reducedMotion=reduce    &{context}
    Set Assertion Formatters    {"Get Text": ["normalize spaces", "strip", "apply to expected"]}
    New Page    ${APP_URL}

Holds Now
    [Arguments]    @{check}
    ${before}=    Set Retry Assertions For    0s    scope=Test
    ${holds}=    Run Keyword And Return Status    @{check}
    Set Retry Assertions For    ${before}    scope=Test
    RETURN    ${holds}
