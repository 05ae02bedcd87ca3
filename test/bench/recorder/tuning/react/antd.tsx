import { DatePicker, Form, Menu, Rate, Select, Tree } from 'antd';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  const state = {};
  const rooms = Array.from({ length: 500 }, (_, at) => ({ value: at, label: `Room ${at}` }));
  const files = [
    {
      key: 'docs',
      title: 'Documents',
      children: [
        { key: 'tax', title: 'Taxes' },
        { key: 'cv', title: 'Letters' },
      ],
    },
    { key: 'music', title: 'Music' },
  ];
  const themes = {
    key: 'theme',
    label: 'Theme',
    children: [
      { key: 'light', label: 'Light' },
      { key: 'dark', label: 'Dark' },
    ],
  };
  const menu = [
    { key: 'home', label: 'Home' },
    { key: 'settings', label: 'Settings', children: [themes, { key: 'keys', label: 'Shortcuts' }] },
  ];
  createRoot(root).render(
    <Form layout="vertical">
      <Menu mode="horizontal" items={menu} onClick={({ key }) => (state.menu = key)} />
      <Form.Item label="Room" name="room">
        <Select
          showSearch
          optionFilterProp="label"
          options={rooms}
          onChange={(room) => (state.room = room)}
        />
      </Form.Item>
      <Form.Item label="Stay" name="stay">
        <DatePicker.RangePicker onChange={(days) => (state.days = days.map((day) => day.date()))} />
      </Form.Item>
      <Rate allowHalf onChange={(stars) => (state.stars = stars)} />
      <Tree checkable treeData={files} onCheck={(keys) => (state.checked = keys)} />
    </Form>,
  );
  return () => state;
}

const day = (text) => ({ css: '.ant-picker-cell-in-view', text });

export const interactions = {
  'wheel to a virtual option': {
    async script({ click, wheel }) {
      const option = { css: '.ant-select-item', text: 'Room 42' };
      await click('.ant-select');
      await wheel('.ant-select-dropdown', 200, { until: option });
      await click(option);
    },
    expected: { room: 42 },
  },
  'search a select': {
    async script({ click, type, press }) {
      await click('.ant-select');
      await type('Room 317');
      await press('Enter');
    },
    expected: { room: 317 },
  },
  'pick a range of days': {
    async script({ click }) {
      await click('.ant-picker-input');
      await click(day('10'));
      await click(day('19'));
    },
    expected: { days: [10, 19] },
  },
  'rate with half a star': {
    script: ({ click }) => click({ css: '.ant-rate-star', nth: 3, at: [0.25, 0.5] }),
    expected: { stars: 3.5 },
  },
  'expand and check a tree': {
    async script({ click }) {
      await click('.ant-tree-switcher_close');
      await click({ text: 'Taxes' });
      await click({ css: '.ant-tree-checkbox', nth: 1 });
    },
    expected: { checked: ['tax'] },
  },
  'hover through two menus': {
    async script({ hover, click }) {
      await hover({ text: 'Settings' });
      await hover({ text: 'Theme' });
      await click({ text: 'Light' });
    },
    expected: { menu: 'light' },
  },
};
