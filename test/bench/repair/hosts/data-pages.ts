// Grids, reports and shop widgets.
import { bootstrap, JQUERY, JQUERY_UI, json, scripts, styled } from './markup.ts';

const STOCK = [
  ['Sencha', 'Green', 'Japan', 7.5, 120],
  ['Assam', 'Black', 'India', 5.2, 340],
  ['Tieguanyin', 'Oolong', 'China', 9.8, 45],
  ['Darjeeling', 'Black', 'India', 8.4, 80],
  ['Gyokuro', 'Green', 'Japan', 14, 12],
  ['Silver Needle', 'White', 'China', 16.5, 30],
  ['Keemun', 'Black', 'China', 6.9, 150],
  ['Dong Ding', 'Oolong', 'Taiwan', 11.2, 64],
  ['Longjing', 'Green', 'China', 10.5, 95],
  ['Uva', 'Black', 'Sri Lanka', 4.8, 210],
  ['Hojicha', 'Green', 'Japan', 6.1, 175],
  ['Shou Mei', 'White', 'China', 7.9, 58],
].map(([tea, kind, origin, price, packs]) => ({ tea, kind, origin, price, packs }));

const COLUMNS = Object.keys(STOCK[0]).map((field) => ({
  field,
  title: field[0].toUpperCase() + field.slice(1),
}));

const AG_COLUMNS = COLUMNS.map(({ field, title }, at) => ({
  field,
  headerName: title,
  sortable: true,
  filter: true,
  floatingFilter: true,
  checkboxSelection: at === 0,
  headerCheckboxSelection: at === 0,
}));

const agGrid = (mount) => `${scripts('dist/ag-grid-community.min.js')}
  <div id=stock class=ag-theme-balham style="height:420px"></div>
  <script>${mount}(stock, { columnDefs: ${json(AG_COLUMNS)}, rowData: ${json(STOCK)}, floatingFilter: true,
    rowSelection: 'multiple', pagination: true, paginationPageSize: 8 })</script>`;

const bootstrapTable = (base) => `${JQUERY}${base}${styled('dist/bootstrap-table.min.css')}
  <div class=container><table id=stock></table></div>${scripts('dist/bootstrap-table.min.js')}
  <script>$(stock).bootstrapTable({ data: ${json(STOCK)}, search: true, showRefresh: true, showToggle: true,
    showColumns: true, pagination: true, pageSize: 5, detailView: true,
    columns: ${json([{ checkbox: true }, ...COLUMNS.map((column) => ({ ...column, sortable: true }))])} })</script>`;

const countsOf = (field) =>
  Object.fromEntries(
    [...Map.groupBy(STOCK, (row) => row[field])].map(([value, rows]) => [value, rows.length]),
  );

const SEARCH_RESULT = {
  hits: STOCK.slice(0, 4).map((row) => ({ ...row, objectID: row.tea })),
  nbHits: STOCK.length,
  nbPages: 3,
  page: 0,
  hitsPerPage: 4,
  processingTimeMS: 1,
  query: '',
  facets: { kind: countsOf('kind'), origin: countsOf('origin'), price: countsOf('price') },
  facets_stats: { price: { min: 4, max: 17 } },
};

const shop = (head, { field, sorter, orders, orderKey, clearer }) => `${head}
  <div style="display:flex;gap:32px;padding:16px">
    <aside style="width:280px"><div id=clear></div><div id=kinds></div><div id=origins></div><div id=prices></div></aside>
    <main style="flex:1"><div id=query></div><div id=stats></div><div id=order></div><div id=hits></div><div id=pages></div></main>
  </div>
  <script>const { widgets } = instantsearch;
    const shop = instantsearch({ indexName: 'teas',
      searchClient: { search: async (requests) => ({ results: requests.map(() => (${json(SEARCH_RESULT)})) }) } });
    [
      widgets.searchBox({ container: '#query', placeholder: 'Search the teas', autofocus: false }),
      widgets.${clearer}({ container: '#clear', autoHideContainer: false }),
      widgets.refinementList({ container: '#kinds', ${field}: 'kind' }),
      widgets.menu({ container: '#origins', ${field}: 'origin', limit: 3, showMore: true }),
      widgets.rangeInput({ container: '#prices', ${field}: 'price' }),
      widgets.stats({ container: '#stats' }),
      widgets.${sorter}({ container: '#order', ${orders}: [{ ${orderKey}: 'teas', label: 'Featured' }, { ${orderKey}: 'by-price', label: 'Price' }] }),
      widgets.hits({ container: '#hits', templates: { item: '<a href="#{{objectID}}">{{tea}}</a><p>£{{price}}</p><button>Add to basket</button>' } }),
      widgets.pagination({ container: '#pages' }),
    ].forEach((widget) => shop.addWidget(widget));
    shop.start()</script>`;

const FILTERS = [
  { id: 'tea', label: 'Tea', type: 'string' },
  { id: 'kind', label: 'Kind', input: 'select', values: Object.keys(countsOf('kind')) },
  { id: 'price', label: 'Price', type: 'double' },
  { id: 'organic', label: 'Organic', input: 'radio', values: ['Yes', 'No'] },
];
const RULES = {
  condition: 'AND',
  rules: [
    { id: 'price', operator: 'between', value: [5, 10] },
    { id: 'organic', operator: 'equal', value: 'Yes' },
    {
      condition: 'OR',
      rules: [
        { id: 'kind', operator: 'equal', value: 'Green' },
        { id: 'tea', operator: 'contains', value: 'Needle' },
      ],
    },
  ],
};

const queryBuilder = (base) => `${JQUERY}${base}${styled('dist/css/query-builder.default.css')}
    <div id=rules class=container></div>${scripts('dist/js/query-builder.standalone.js')}
    <script>$(rules).queryBuilder({ filters: ${json(FILTERS)}, rules: ${json(RULES)} })</script>`;

export const DATA_PAGES = {
  'stock-grid': `${styled('dist/css/tabulator.min.css')}<div id=stock></div>${scripts('dist/js/tabulator.min.js')}
    <script>new Tabulator('#stock', { data: ${json(STOCK)}, layout: 'fitColumns', groupBy: 'kind',
      pagination: 'local', paginationSize: 8,
      columns: ${json(COLUMNS.map((column) => ({ ...column, headerFilter: 'input' })))} })</script>`,
  'ag-grid-21': agGrid('new agGrid.Grid'),
  'ag-grid-31': agGrid('agGrid.createGrid'),
  'bootstrap-table-11': bootstrapTable(bootstrap(3)),
  'bootstrap-table-22': bootstrapTable(bootstrap(4) + styled('/font-awesome-5/css/all.min.css')),
  'shop-2': shop(
    styled('dist/instantsearch.min.css', 'dist/instantsearch-theme-algolia.min.css') +
      scripts('dist/instantsearch.min.js'),
    {
      field: 'attributeName',
      sorter: 'sortBySelector',
      orders: 'indices',
      orderKey: 'name',
      clearer: 'clearAll',
    },
  ),
  'shop-4': shop(
    styled('/instantsearch-css-8/themes/algolia-min.css') +
      scripts('dist/instantsearch.production.min.js'),
    {
      field: 'attribute',
      sorter: 'sortBy',
      orders: 'items',
      orderKey: 'value',
      clearer: 'clearRefinements',
    },
  ),
  basket: `<body>${scripts('dist/minicart.js')}
    <script>localStorage.clear(); paypal.minicart.render();
      for (const { tea, price } of ${json(STOCK.slice(0, 5))})
        paypal.minicart.cart.add({ item_name: tea, amount: price, currency_code: 'GBP' })</script>`,
  'rules-2': queryBuilder(bootstrap(3)),
  'rules-3': queryBuilder(bootstrap(5) + styled('/bootstrap-icons-1/font/bootstrap-icons.css')),
  'pivot-table': `${JQUERY_UI}${styled('dist/pivot.min.css')}<div id=report></div>${scripts('dist/pivot.min.js')}
    <script>$(report).pivotUI(${json(STOCK)}, { rows: ['origin'], cols: ['kind'], vals: ['packs'], aggregatorName: 'Integer Sum' })</script>`,
};
